name: Bug
description: A plan that never empties, a value that is lost, or a command that answers wrongly.
body:
  - type: markdown
    attributes:
      value: |
        Give what you have; one of the last four is often enough.
        **Do not attach a plan's JSON, a state, a whole description or a debug log.** They hold secrets and addresses. Read each output before you paste it.
  - type: textarea
    id: what
    attributes:
      label: What happened, and what did you expect?
    validations:
      required: true
  - type: input
    id: versions
    attributes:
      label: Versions
      description: "`gkeshim --version`, the provider and its version, Terraform or OpenTofu, and the cluster's version."
    validations:
      required: true
  - type: textarea
    id: configuration
    attributes:
      label: The configuration, before and after
      description: The two files, or the scenario from `gkeshim roundtrip before.tf after.tf --save-scenario bug.txtar`.
      render: text
  - type: textarea
    id: plan
    attributes:
      label: The plan
      description: The output of `terraform show -json tfplan | gkeshim explain -`.
      render: text
  - type: textarea
    id: description
    attributes:
      label: What GKE holds
      description: The output of `gcloud container clusters describe NAME --location LOCATION | gkeshim check - FOLDER`.
      render: text
  - type: textarea
    id: recording
    attributes:
      label: The calls
      description: Run `TF_LOG=DEBUG TF_LOG_PATH=gke.log terraform apply`, then `gkeshim replay gke.log --save recording.json`, and attach the recording.
