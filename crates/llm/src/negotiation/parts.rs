//! The optional parts of a request.

use crate::Exchange;

/// A part of a request that can be omitted if a provider rejects it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The empty `content` of a reply that has only tool calls.
    EmptyContent,
    /// The `id` and `status` of earlier output items.
    ItemIds,
    /// The provider's usual name for the token limit. Omitting it selects the other name.
    TokenLimitName,
    /// `strict: false` in each tool's definition.
    StrictFlag,
    /// The request for a summary of the reasoning.
    ReasoningSummary,
    /// The `cache_control` marks.
    CacheMarks,
    /// Reasoning whose history has been edited since, which may invalidate its signature.
    OldReasoning,
    /// `stream_options`, which asks for token counts.
    UsageOption,
    /// The `reasoning` field of earlier replies.
    ReasoningField,
    /// The `reasoning_content` field of earlier replies.
    ReasoningContentField,
    /// The signed or encrypted reasoning of earlier replies.
    SignedReasoning,
    /// `store: false`.
    StoreFlag,
    /// The validation keywords in the tools' schemas.
    SchemaLimits,
    /// The system role. Omitting it sends the system prompt as the first user message.
    SystemRole,
    Streaming,
    Pictures,
}

/// How a part is recognised in a rejection, and described to the user.
pub struct PartInfo {
    pub part: Part,
    label: &'static str,
    /// The keywords by which a rejection points to the part.
    pub keywords: &'static [&'static str],
    /// Whether omitting the part is worth a try when no keyword points to it.
    pub is_guessed: bool,
}

const fn guessed(part: Part, label: &'static str, keywords: &'static [&'static str]) -> PartInfo {
    PartInfo { part, label, keywords, is_guessed: true }
}

const fn if_named(part: Part, label: &'static str, keywords: &'static [&'static str]) -> PartInfo {
    PartInfo { part, label, keywords, is_guessed: false }
}

const SIGNATURE_KEYWORDS: &[&str] =
    &["reasoning", "thinking", "thought", "signature", "encrypted", "include", "extra_content"];

/// Every part, in the order in which they are tried: those that cost least to omit come first.
pub const PARTS: [PartInfo; 16] = [
    guessed(Part::EmptyContent, "an empty `content`", &["content", "empty"]),
    guessed(Part::ItemIds, "the ids of earlier items", &["item", "input[", "status"]),
    if_named(Part::TokenLimitName, "one name of the token limit", &["max_completion_tokens"]),
    if_named(Part::StrictFlag, "`strict`", &["strict"]),
    guessed(
        Part::ReasoningSummary,
        "a summary of the reasoning",
        &["summar", "reasoning", "display"],
    ),
    guessed(Part::CacheMarks, "`cache_control`", &["cache"]),
    guessed(Part::OldReasoning, "reasoning from before a trim of the history", SIGNATURE_KEYWORDS),
    guessed(Part::UsageOption, "`stream_options`", &["stream_options", "include_usage"]),
    guessed(Part::ReasoningField, "earlier `reasoning`", &["reasoning"]),
    guessed(Part::ReasoningContentField, "earlier `reasoning_content`", &["reasoning"]),
    guessed(Part::SignedReasoning, "signed reasoning", SIGNATURE_KEYWORDS),
    if_named(Part::StoreFlag, "`store: false`", &["store"]),
    if_named(Part::SchemaLimits, "limits in the tools' schemas", &["schema", "parameters"]),
    if_named(Part::SystemRole, "a system message", &["system", "instruction"]),
    if_named(Part::Streaming, "streaming", &["stream"]),
    if_named(Part::Pictures, "pictures", &["image", "vision", "modal", "string"]),
];

/// The set of parts that a request omits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OmittedParts(u32);

impl OmittedParts {
    pub const NONE: Self = Self(0);

    /// Whether `part` is sent.
    pub fn keeps(self, part: Part) -> bool {
        self.0 & (1 << part as u32) == 0
    }

    /// Whether the reasoning of `exchange` that belongs to `part` is sent.
    pub fn keeps_reasoning(self, part: Part, exchange: &Exchange) -> bool {
        self.keeps(part) && (!exchange.follows_edit || self.keeps(Part::OldReasoning))
    }

    /// This set with `part` omitted if it was kept, and kept if it was omitted.
    #[must_use]
    pub fn toggled(self, part: Part) -> Self {
        Self(self.0 ^ (1 << part as u32))
    }

    /// Describes the parts that this set omits and `earlier` did not, if there are any.
    pub fn describe_since(self, earlier: Self) -> Option<String> {
        let added = PARTS.iter().filter(|info| earlier.keeps(info.part) && !self.keeps(info.part));
        let labels: Vec<_> = added.map(|info| info.label).collect();
        (!labels.is_empty()).then(|| labels.join(", "))
    }
}
