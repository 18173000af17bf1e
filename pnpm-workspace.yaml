packages:
  - packages/*
  - apps/*
  - tooling/testing

engineStrict: true

allowBuilds:
  better-sqlite3: true
  esbuild: true
  # Its install script only fetches CUDA files; the CPU runtime is inside the package.
  onnxruntime-node: false
