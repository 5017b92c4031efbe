"""Small, hostile clusters from a seed: few names, so that every selector, port and volume meets another."""
