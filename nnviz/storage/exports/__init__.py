"""What a run can be written out as, besides pictures."""
