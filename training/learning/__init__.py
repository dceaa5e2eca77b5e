"""The papers' searches, for features and for networks, and the verdict on what they find."""
