"""The mind of climate control: wishes, the room model, the planner and the saving."""
