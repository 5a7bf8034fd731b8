"""Sets a rig up, with a person's help and nothing installed on the device."""
