packages:
  - packages/*
  - engines/*

allowBuilds:
  esbuild: false
  onnxruntime-node: false
  protobufjs: false
  sharp: false
