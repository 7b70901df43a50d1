//! Sounds, made from a few notes each, and vibration.

use wasm_bindgen::JsValue;
use web_sys::{AudioContext, AudioContextState, OscillatorType};

use super::window;
use crate::board::Cue;

/// An exponential fade cannot reach zero.
const SILENCE: f32 = 0.001;

/// A run of notes of one length. Each slides from its first pitch to its second, in hertz.
struct Tune {
    wave: OscillatorType,
    volume: f32,
    note_seconds: f64,
    notes: &'static [(f32, f32)],
}

fn tune(cue: Cue) -> Tune {
    use OscillatorType::{Sawtooth, Sine, Triangle};
    match cue {
        Cue::Turn => {
            Tune { wave: Sine, volume: 0.05, note_seconds: 0.04, notes: &[(330.0, 262.0)] }
        }
        Cue::Eat => Tune {
            wave: Triangle,
            volume: 0.2,
            note_seconds: 0.07,
            notes: &[(587.0, 659.0), (880.0, 988.0)],
        },
        Cue::Die => {
            Tune { wave: Sawtooth, volume: 0.12, note_seconds: 0.45, notes: &[(220.0, 55.0)] }
        }
        Cue::Win => Tune {
            wave: Triangle,
            volume: 0.2,
            note_seconds: 0.14,
            notes: &[(523.0, 523.0), (659.0, 659.0), (784.0, 784.0), (1047.0, 1047.0)],
        },
    }
}

/// A speaker is silent until it is woken.
#[derive(Default)]
pub struct Speaker(Option<AudioContext>);

impl Speaker {
    /// Call this in a key press or a tap: browsers let sound begin at no other time.
    pub fn wake(&mut self) {
        self.0 = self.0.take().or_else(|| AudioContext::new().ok());
        if let Some(context) = &self.0
            && context.state() != AudioContextState::Running
        {
            let _ = context.resume();
        }
    }

    pub fn play(&self, cue: Cue) {
        // A suspended context would keep the notes, and play them all at once later.
        if let Some(context) = &self.0
            && context.state() == AudioContextState::Running
        {
            let _ = play(context, &tune(cue));
        }
    }

    pub fn vibrate(&self, cue: Cue) {
        let milliseconds = match cue {
            Cue::Turn => return,
            Cue::Eat => 15,
            Cue::Die | Cue::Win => 90,
        };
        // Safari and Firefox have no such method.
        let navigator = window().navigator();
        if self.0.is_some() && JsValue::from_str("vibrate").js_in(&navigator) {
            navigator.vibrate_with_duration(milliseconds);
        }
    }
}

fn play(context: &AudioContext, tune: &Tune) -> Result<(), JsValue> {
    let mut start = context.current_time();
    for &(from, to) in tune.notes {
        let oscillator = context.create_oscillator()?;
        let gain = context.create_gain()?;
        let end = start + tune.note_seconds;
        oscillator.set_type(tune.wave);
        oscillator.frequency().set_value_at_time(from, start)?;
        oscillator.frequency().exponential_ramp_to_value_at_time(to, end)?;
        gain.gain().set_value_at_time(tune.volume, start)?;
        gain.gain().exponential_ramp_to_value_at_time(SILENCE, end)?;
        oscillator
            .connect_with_audio_node(&gain)?
            .connect_with_audio_node(&context.destination())?;
        oscillator.start_with_when(start)?;
        oscillator.stop_with_when(end)?;
        start = end;
    }
    Ok(())
}
