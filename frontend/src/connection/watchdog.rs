//! Notices a connection that has died without closing, as one does when the Wi-Fi drops.

/// A room can be quiet for ever, so this much silence leads only to a probe.
const IDLE_MS: f64 = 30_000.0;
/// While the user is waiting for the relay, a probe is sent after this much silence.
const EXPECTANT_MS: f64 = 1_500.0;
/// A connection that leaves a probe unanswered for this long is dead.
const ANSWER_MS: f64 = 5_000.0;

#[derive(Debug, PartialEq, Eq)]
pub enum Alarm {
    /// The owner should send a message that the relay must answer.
    Probe,
    Dead,
}

#[derive(Debug, Default)]
pub struct Watchdog {
    heard_at: f64,
    expectant_since: Option<f64>,
    probed_at: Option<f64>,
}

impl Watchdog {
    /// Records a sign of life.
    pub fn hear(&mut self, now: f64) {
        *self = Self { heard_at: now, ..Self::default() };
    }

    /// `is_expectant` says whether the user is waiting for the relay.
    pub fn check(&mut self, is_expectant: bool, now: f64) -> Option<Alarm> {
        self.expectant_since = is_expectant.then(|| self.expectant_since.unwrap_or(now));
        let is_overdue = now - self.heard_at > IDLE_MS
            || self.expectant_since.is_some_and(|since| now - since > EXPECTANT_MS);
        match self.probed_at {
            Some(probed_at) => (now - probed_at > ANSWER_MS).then_some(Alarm::Dead),
            None => {
                self.probed_at = is_overdue.then_some(now);
                is_overdue.then_some(Alarm::Probe)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quiet_room_is_probed_and_an_answer_is_enough() {
        let mut watchdog = Watchdog::default();
        assert_eq!(watchdog.check(false, 29_000.0), None);
        // However long the tab was hidden, the relay gets its time to answer.
        assert_eq!(watchdog.check(false, 900_000.0), Some(Alarm::Probe));
        assert_eq!(watchdog.check(false, 904_000.0), None);
        watchdog.hear(904_000.0);
        assert_eq!(watchdog.check(false, 910_000.0), None);
    }

    #[test]
    fn someone_waiting_raises_the_alarm_sooner() {
        let mut watchdog = Watchdog::default();
        assert_eq!(watchdog.check(true, 10_000.0), None);
        assert_eq!(watchdog.check(true, 11_600.0), Some(Alarm::Probe));
        assert_eq!(watchdog.check(true, 16_700.0), Some(Alarm::Dead));
    }
}
