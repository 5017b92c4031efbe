"""A slow, plain implementation of docs/rules.md, used to judge what stowage answers."""
