# What `gcloud container clusters describe demo` prints, cut short, for a cluster that an early provider made from pool.tf.
location: us-central1-a
name: demo
nodePools:
- autoscaling:
    enabled: true
    locationPolicy: BALANCED
    maxNodeCount: 10
  config:
    kubeletConfig:
      cpuCfsQuota: false
      cpuManagerPolicy: static
    machineType: e2-medium
  name: workers
- config:
    labels:
      sandbox.gke.io/runtime: gvisor
      team: payments
    machineType: e2-standard-2
    sandboxConfig:
      type: GVISOR
    taints:
    - effect: NO_SCHEDULE
      key: dedicated
      value: payments
    - effect: NO_SCHEDULE
      key: sandbox.gke.io/runtime
      value: gvisor
  name: sandboxed
selfLink: https://container.googleapis.com/v1/projects/project/zones/us-central1-a/clusters/demo
zone: us-central1-a
