// Package scenario runs acceptance tests that are one text file each, against
// the GKE emulator and any SDKv2 provider.
//
// Under plain go test a scenario runs in process. With TF_ACC=1 the same file
// runs through terraform-plugin-testing, on Terraform or OpenTofu.
//
// A scenario is a txtar archive of up to 4 MiB. Its steps are numbered from 1,
// and each is applied and must then plan nothing. Every section but 1.tf is optional:
//
//	dialects         names of the emulator's dialects
//	seed.json        clusters to start with; the default is an empty one named "c", and [] is none
//	provider         more arguments for the provider block, or another project
//	needs-terraform  why it cannot run in process, where only its attribute names are then checked
//	N.drift          changes at GKE before the step: RESOURCE PATH = JSON
//	N.faults         names of faults for the step's writes
//	N.flags          -refresh=false, to make the step's plans without a refresh
//	N.tf             the configuration, with any import blocks; without one, the last step's stays
//	N.plan           the whole plan; empty for no changes
//	N.plan-warning   lines that the plan's warnings must contain; empty for none, and without it the plan may warn
//	N.sent           every write, sorted if several resources change; empty for none
//	N.held           what GKE holds afterwards: RESOURCE PATH = JSON
//	N.state          what the state holds afterwards: ADDRESS PATH = JSON
//	N.error          lines that the step's error must contain; without it, none may occur
//	N.warning        the same for the apply's warnings, and for the plan's if there is no N.plan-warning
//
// RESOURCE is "CLUSTER" or "CLUSTER/POOL", and "RESOURCE = null" in N.drift deletes
// it. Elsewhere null means absent. GKE's JSON has 64-bit numbers in quotes. In a
// list, a step of PATH is an index or an entry's name. A last step of "#" counts a
// list or a set, and one of "%" a map. A path that the API or the provider's schema
// does not have is a failure, so a misspelt one never passes as absent.
//
// Every line of N.plan must be in the plan. So that a scenario outlives a provider's
// new attributes, N.plan may leave out read-only ones, values that become unknown,
// zeros in a new block, and all but the name at a node_pool position that loses its
// pool or gets another position's.
//
// This package is apart from containertest because terraform-plugin-testing
// cannot be linked together with the SDK's own helper/resource.
package scenario
