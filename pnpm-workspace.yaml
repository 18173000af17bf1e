packages:
  - packages/*
  - apps/*
  - tooling/sqlite
  - tooling/testing

engineStrict: true
updateNotifier: false

overrides:
  better-sqlite3: workspace:@x/sqlite@*

allowBuilds:
  better-sqlite3: true
  esbuild: true
  # Its install script only fetches CUDA files; the CPU runtime is inside the package.
  onnxruntime-node: false
