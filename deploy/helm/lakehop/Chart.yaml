apiVersion: v2
name: lakehop
description: A Lakehop pipeline, with one workload for each of its stages.
type: application
version: 0.1.0
appVersion: 0.1.0
