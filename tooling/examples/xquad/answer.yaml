template: "Answer the question from the text.\n\nText: {{context}}\n\nQuestion: {{question}}"
settings: { maxTokens: 24 }
