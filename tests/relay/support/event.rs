//! Making and following events, to set a test up.

use reqwest::StatusCode;
use serde_json::{Value, json};

use super::{Api, eventually};

impl Api {
    /// Makes an event as the operator, and returns its report.
    pub async fn create_event(&self, settings: Value) -> Value {
        let (status, report) = self.post("/api/events", settings).await;
        assert_eq!(status, StatusCode::OK, "{report}");
        report
    }

    /// Starts or closes an event as the operator, and returns its report.
    pub async fn edit_event(&self, name: &str, action: &str) -> Value {
        let (status, report) = self.post(&format!("/api/events/{name}/{action}"), json!({})).await;
        assert_eq!(status, StatusCode::OK, "{report}");
        report
    }

    pub async fn event(&self, name: &str) -> Value {
        self.get(&format!("/api/events/{name}")).await
    }

    /// Waits for an event to close, and returns its report.
    pub async fn closed_event(&self, name: &str) -> Value {
        eventually(async || self.event(name).await["status"] == "closed").await;
        self.event(name).await
    }
}

/// One field of each row of a report's standings.
pub fn column(report: &Value, field: &str) -> Value {
    report["standings"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

/// How each of a league's duels has ended, in the order of its rounds.
pub fn duel_results(report: &Value) -> Vec<&str> {
    let duels = report["league"]["duels"].as_array().unwrap();
    duels.iter().map(|duel| duel["result"].as_str().unwrap_or("undecided")).collect()
}

/// The request for an event of this name and format, with `settings` added or replacing those.
pub fn new_event(name: &str, format: &str, settings: Value) -> Value {
    let mut request = json!({"name": name, "format": format});
    request.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    request
}
