apiVersion: v2
name: baton
description: Serves large language models with prefill and decode on separate nodes
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
