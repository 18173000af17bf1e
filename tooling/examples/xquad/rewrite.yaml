template: "Turn this question into a search query: {{question}}"
settings: { maxTokens: 16 }
