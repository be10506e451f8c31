package containertest

// Dialect is one way in which GKE differs by version, or may differ from the
// emulator's default where the evidence leaves it open. Dialects combine.
type Dialect string

// The dialects that were recorded, documented or reported.
const (
	// BareKubelet fills nothing into a kubelet configuration, as in 2024.
	BareKubelet Dialect = "bare-kubelet"
	// NoImagePulls does not fill in maxParallelImagePulls, as before August 2025.
	NoImagePulls Dialect = "no-image-pulls"
	// OpenReadOnlyPort has the read-only port on by default, as before 1.32.
	OpenReadOnlyPort Dialect = "open-readonly-port"
	// NoLocationPolicy has no location policy and refuses one, as before 1.24.
	NoLocationPolicy Dialect = "no-location-policy"
	// NoIdleDefaults fills in no auto-provisioning defaults while
	// auto-provisioning is off, as before 2026.
	NoIdleDefaults Dialect = "no-idle-defaults"
	// EmptyAutoscaling gives a pool without autoscaling an empty object.
	EmptyAutoscaling Dialect = "empty-autoscaling"
	// SlowOperations finishes an operation at its second poll. Until then an
	// update has no effect, and the cluster refuses other writes as busy.
	SlowOperations Dialect = "slow-operations"
	// BarePools leaves out of a new pool what older replies lack: GKE's resource
	// labels, bootDisk, nodeImageConfig, effectiveCgroupMode, the network tier
	// and the cluster's choice of private nodes.
	BarePools Dialect = "bare-pools"
	// NoInstanceGroups gives a pool no instanceGroupUrls, so that a provider
	// whose Compute Engine endpoint is not the emulator's has nothing to look up.
	NoInstanceGroups Dialect = "no-instance-groups"
	// MonitoringWriteScope appends the monitoring.write scope, and no other, to
	// scopes that do not allow monitoring.
	MonitoringWriteScope Dialect = "monitoring-write-scope"
	// RewrittenNodeCount makes a resize overwrite the pool's initialNodeCount.
	RewrittenNodeCount Dialect = "rewritten-node-count"
)

// The dialects for what is unknown.
const (
	// SortedLists returns taints, resource limits and locations sorted.
	SortedLists Dialect = "sorted-lists"
	// MergedDefaults keeps an auto-provisioning default that an update omits.
	MergedDefaults Dialect = "merged-defaults"
	// KeptSettings keeps a location policy, read-only port flag or default
	// compute class that an update omits.
	KeptSettings Dialect = "kept-settings"
	// ExtraScopes appends the logging.write and monitoring.write scopes too.
	ExtraScopes Dialect = "extra-scopes"
	// ResentTaints accepts a request that repeats one of GKE's own taints. The
	// taint stays GKE's.
	ResentTaints Dialect = "resent-taints"
	// NewerAPI stores fields that the Go client lacks, at any depth, where
	// requests, seeds and [Emulator.Set] otherwise refuse them.
	NewerAPI Dialect = "newer-api"
	// MergedBlocks keeps a field that an update omits from a pool's
	// containerdConfig, nodeNetworkConfig, bootDisk or nodeDrainConfig. It keeps
	// omitted storage pools too, unless the update has machineType and bootDisk.
	MergedBlocks Dialect = "merged-blocks"
	// StrictNetwork refuses an update that has a network field which cannot
	// change, even with the value that the pool holds.
	StrictNetwork Dialect = "strict-network"
	// RefusedGKELabels refuses an update that has a goog-gke resource label.
	RefusedGKELabels Dialect = "refused-gke-labels"
	// LostGKELabels drops GKE's own resource labels, and its gVisor label, in an
	// update that omits them.
	LostGKELabels Dialect = "lost-gke-labels"
	// NoLiveUpdates refuses an update that asks not to drain the nodes.
	NoLiveUpdates Dialect = "no-live-updates"
	// TagIDs returns resource manager tags by ID, however they were written.
	TagIDs Dialect = "tag-ids"
	// MachineExtras fills in the GPU, gVNIC and placement policy that go with an
	// accelerator-optimised machine type.
	MachineExtras Dialect = "machine-extras"
	// IgnoredUpdates accepts and ignores an update of a pool's accelerators,
	// flex-start, run duration, queued provisioning or confidential instance type.
	IgnoredUpdates Dialect = "ignored-updates"
	// SparseReplies leaves out of a new pool its best-effort provisioning, a
	// STANDARD performance monitoring unit, an affinity for any reservation, and
	// the type of a placement policy that has a name.
	SparseReplies Dialect = "sparse-replies"
	// ReversedBlocks stores a new pool's accelerators, secondary boot disks and
	// pod networks in reverse order.
	ReversedBlocks Dialect = "reversed-blocks"
	// NodeMetadataWins gives v1beta1's replies nodeMetadata beside the workload
	// metadata mode, and lets it override the mode in an update.
	NodeMetadataWins Dialect = "node-metadata-wins"
)

// Dialects lists every dialect.
func Dialects() []Dialect {
	return []Dialect{
		BareKubelet, NoImagePulls, OpenReadOnlyPort, NoLocationPolicy, NoIdleDefaults, EmptyAutoscaling,
		SlowOperations, SortedLists, MergedDefaults, KeptSettings, ExtraScopes, ResentTaints, NewerAPI,
		BarePools, MonitoringWriteScope, RewrittenNodeCount, MergedBlocks, StrictNetwork, RefusedGKELabels, LostGKELabels,
		NoLiveUpdates, TagIDs, MachineExtras, IgnoredUpdates, NoInstanceGroups, SparseReplies, ReversedBlocks, NodeMetadataWins,
	}
}
