//! A chart's axis. Coordinates are percentages, so a chart fills any width while its text keeps
//! its size.

/// A range of values, with labelled ticks at equal distances.
pub struct Axis {
    pub(super) ticks: Vec<f64>,
    is_logarithmic: bool,
}

impl Axis {
    /// Covers `values` in about five round steps.
    pub fn linear(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = bounds(values).unwrap_or_default();
        let mut round_steps =
            (0..9).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
        let step = round_steps.find(|step| step * 5.0 >= high - low).unwrap_or(high - low);
        let ticks = whole_numbers(low / step, high / step).map(|tick| f64::from(tick) * step);
        Self { ticks: ticks.collect(), is_logarithmic: false }
    }

    /// Covers the positive `values` in powers of ten. Any zero gets a first tick of its own.
    pub fn logarithmic(values: &[f64]) -> Self {
        let powers = values.iter().filter(|&&value| value > 0.0).map(|value| value.log10());
        let (low, high) = bounds(powers).unwrap_or_default();
        let zero = values.contains(&0.0).then_some(0.0);
        let powers = whole_numbers(low, high).map(|power| 10_f64.powi(power));
        Self { ticks: zero.into_iter().chain(powers).collect(), is_logarithmic: true }
    }

    /// How far along the axis `value` lies, from 0 to 100.
    fn percent(&self, value: f64) -> f64 {
        let steps = (self.ticks.len() - 1) as f64;
        let last = self.ticks[self.ticks.len() - 1];
        let steps_before_the_end = if self.is_logarithmic {
            (last / value).log10()
        } else {
            (last - value) / (self.ticks[1] - self.ticks[0])
        };
        (100.0 - steps_before_the_end / steps * 100.0).clamp(0.0, 100.0)
    }

    /// The SVG coordinate of `value` on an axis that runs to the right.
    pub(super) fn x(&self, value: f64) -> String {
        format!("{:.2}%", self.percent(value))
    }

    /// The SVG coordinate of `value` on an axis that runs upwards.
    pub(super) fn y(&self, value: f64) -> String {
        format!("{:.2}%", 100.0 - self.percent(value))
    }
}

/// The lowest and the highest of `values`.
fn bounds(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// The shortest run of two or more whole numbers that encloses `low` and `high`.
fn whole_numbers(low: f64, high: f64) -> impl Iterator<Item = i32> {
    let first = low.floor() as i32;
    first..=(high.ceil() as i32).max(first + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_enclose_the_values() {
        let ratings = Axis::linear([1130.0, 1870.0].into_iter());
        assert_eq!(ratings.ticks, [1000.0, 1200.0, 1400.0, 1600.0, 1800.0, 2000.0]);
        assert_eq!([ratings.x(1250.0), ratings.y(1250.0)], ["25.00%", "75.00%"]);
        assert_eq!(Axis::linear([0.0].into_iter()).x(0.0), "0.00%");
    }

    #[test]
    fn a_cost_of_zero_has_a_place_on_a_logarithmic_axis() {
        let costs = Axis::logarithmic(&[0.0, 0.02, 3.0]);
        // Ticks are labelled as `f32`, because the last bit of a power differs between systems.
        let labels: Vec<_> = costs.ticks.iter().map(|&tick| tick as f32).collect();
        assert_eq!(labels, [0.0, 0.01, 0.1, 1.0, 10.0]);
        assert_eq!([0.0, 0.1, 10.0].map(|cost| costs.x(cost)), ["0.00%", "50.00%", "100.00%"]);
    }
}
