name: {{ "Tempter of the Bone" if problem.kind == "maze" else "Board Cover" }}
uuid: {{ uuid }}
validation: custom
validator_flags: case_sensitive space_change_sensitive no_text_after
limits:
  memory: 256  # Judges count what Java and Python need to start, which is up to 128.
  output: 32
