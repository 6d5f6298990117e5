name: {{ "Tempter of the Bone" if problem.kind == "maze" else "Board Cover" }}
uuid: {{ uuid }}
validation: custom
limits:
  memory: {{ problem.megabytes }}
  output: 32
