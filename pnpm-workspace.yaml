packages:
  - packages/*
  - engines/*

allowBuilds:
  esbuild: false
