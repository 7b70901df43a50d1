//! The mean of some measurements, and how far it can be trusted.

/// A sample's mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    pub value: f64,
    /// Absent for a sample of one.
    pub standard_error: Option<f64>,
}

impl Mean {
    /// `None` for an empty sample.
    pub fn of(sample: &[f64]) -> Option<Self> {
        if sample.is_empty() {
            return None;
        }
        let count = sample.len() as f64;
        let value = sample.iter().sum::<f64>() / count;
        let squares: f64 = sample.iter().map(|it| (it - value).powi(2)).sum();
        let standard_error = (sample.len() > 1).then(|| (squares / (count - 1.0) / count).sqrt());
        Some(Self { value, standard_error })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_needs_two_measurements() {
        assert_eq!(Mean::of(&[]), None);
        assert_eq!(Mean::of(&[3.0]), Some(Mean { value: 3.0, standard_error: None }));
        assert_eq!(Mean::of(&[1.0, 5.0]), Some(Mean { value: 3.0, standard_error: Some(2.0) }));
    }
}
