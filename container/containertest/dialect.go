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
	// NoGoogleAccess never fills in gcpPublicCidrsAccessEnabled and refuses a
	// false one, as some old clusters do.
	NoGoogleAccess Dialect = "no-google-access"
	// SubsettingOn turns on L4 subsetting in every new cluster.
	SubsettingOn Dialect = "subsetting-on"
	// RegionalAutopilot refuses an Autopilot cluster in a zone, as GKE does.
	RegionalAutopilot Dialect = "regional-autopilot"
	// PoollessClusters makes no default pool for a Standard cluster without an
	// initialNodeCount, as documented for the versions that take such a request.
	PoollessClusters Dialect = "poolless-clusters"
)

// The dialects for what is unknown.
const (
	// SortedLists returns taints, resource limits, locations, telemetry components,
	// authorized networks and pod ranges sorted.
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
	// IgnoredUpdates accepts and ignores an update of a pool's flex-start, run
	// duration, queued provisioning or accelerators, but for their driver and sharing.
	IgnoredUpdates Dialect = "ignored-updates"
	// SparseReplies leaves out of a new pool its best-effort provisioning, a
	// STANDARD performance monitoring unit, an affinity for any reservation, and
	// the type of a placement policy that has a name.
	SparseReplies Dialect = "sparse-replies"
	// ReversedBlocks stores a new pool's accelerators, secondary boot disks and
	// pod networks in reverse order.
	ReversedBlocks Dialect = "reversed-blocks"
	// NodeMetadataWins lets v1beta1's nodeMetadata override the workload
	// metadata mode in an update.
	NodeMetadataWins Dialect = "node-metadata-wins"
	// MergedSettings keeps a field that an update omits from a cluster's secret,
	// workload policy, cluster policy, auto IPAM or notification settings.
	MergedSettings Dialect = "merged-settings"
	// StrictAutopilot refuses an update that names a setting which Autopilot
	// manages, even with the value that the cluster holds.
	StrictAutopilot Dialect = "strict-autopilot"
	// FixedDataplane accepts and ignores an update of the datapath provider, and
	// one that turns FQDN network policy off.
	FixedDataplane Dialect = "fixed-dataplane"
	// StrictGoogleAccess refuses to close the public endpoint while the cluster
	// holds gcpPublicCidrsAccessEnabled, which otherwise goes off with it.
	StrictGoogleAccess Dialect = "strict-google-access"
	// KeptEndpoints brings back the settings of the IP endpoints, authorized
	// networks included, when IP access is turned on again.
	KeptEndpoints Dialect = "kept-endpoints"
	// StrictMaintenance refuses a maintenance policy without a resourceVersion,
	// and answers a stale one with 409 where it is otherwise 400.
	StrictMaintenance Dialect = "strict-maintenance"
	// OneWayZones refuses an update that both adds and removes zones of a cluster.
	OneWayZones Dialect = "one-way-zones"
	// LingeringPolicy keeps nodes enforcing network policy, and so needing the
	// add-on, until an update of their pool's version re-creates them.
	LingeringPolicy Dialect = "lingering-policy"
	// PlainEncryption reports ALL_OBJECTS_ENCRYPTION_ENABLED as ENCRYPTED.
	PlainEncryption Dialect = "plain-encryption"
	// MetricsNeedLogs refuses to have logging off while system metrics are on.
	MetricsNeedLogs Dialect = "metrics-need-logs"
	// StrictSurge refuses a pool's SURGE strategy with neither of its counts.
	StrictSurge Dialect = "strict-surge"
	// StrictDisk refuses an update that leaves Hyperdisk Balanced and repeats its
	// IOPS or throughput, which are otherwise dropped.
	StrictDisk Dialect = "strict-disk"
	// EagerAutoscaler brings a resized pool back within its autoscaling limits at once.
	EagerAutoscaler Dialect = "eager-autoscaler"
)

// Dialects lists every dialect.
func Dialects() []Dialect {
	return []Dialect{
		BareKubelet, NoImagePulls, OpenReadOnlyPort, NoLocationPolicy, NoIdleDefaults, EmptyAutoscaling,
		SlowOperations, SortedLists, MergedDefaults, KeptSettings, ExtraScopes, ResentTaints, NewerAPI,
		BarePools, MonitoringWriteScope, RewrittenNodeCount, MergedBlocks, StrictNetwork, RefusedGKELabels, LostGKELabels,
		NoLiveUpdates, TagIDs, MachineExtras, IgnoredUpdates, NoInstanceGroups, SparseReplies, ReversedBlocks, NodeMetadataWins,
		NoGoogleAccess, SubsettingOn, MergedSettings, StrictAutopilot, FixedDataplane, StrictGoogleAccess, KeptEndpoints,
		StrictMaintenance, OneWayZones, LingeringPolicy, PlainEncryption, MetricsNeedLogs,
		RegionalAutopilot, PoollessClusters, StrictSurge, StrictDisk, EagerAutoscaler,
	}
}
