package containertest

import (
	"fmt"
	"net/http"
	"slices"
)

// Fault is something that goes wrong with one write.
type Fault string

// The faults.
const (
	// NoFault lets a write through, so that a later one can be hit.
	NoFault Fault = "none"
	// Busy answers 400: the cluster is running another operation.
	Busy Fault = "busy"
	// BusyLegacy is Busy in its older wording, without an ErrorInfo.
	BusyLegacy Fault = "busy-legacy"
	// BusyRepairing is Busy in the wording that names no operation.
	BusyRepairing Fault = "busy-repairing"
	// QuotaExceeded answers 403: the project has made too many requests this minute.
	QuotaExceeded Fault = "quota-exceeded"
	// TooManyOperations answers 429.
	TooManyOperations Fault = "too-many-operations"
	// Denied answers 403.
	Denied Fault = "denied"
	// OperationFails accepts the write. Its operation then fails without effect.
	OperationFails Fault = "operation-fails"
	// ConnectionCut carries out the write and closes the connection unanswered.
	ConnectionCut Fault = "connection-cut"
	// ServerError carries out the write and answers 503. A client that repeats
	// a create then gets 409.
	ServerError Fault = "server-error"
	// ClusterDegraded lets a cluster's create succeed, and leaves it with the
	// status DEGRADED. It does no harm to other writes.
	ClusterDegraded Fault = "cluster-degraded"
	// PoolInError makes a create's operation fail, and leaves its pools behind
	// with the status ERROR. For any other write it is OperationFails.
	PoolInError Fault = "pool-in-error"
	// PoolRunningWithError lets a create's operation succeed, and leaves its
	// pools with the status RUNNING_WITH_ERROR. It does no harm to other writes.
	PoolRunningWithError Fault = "pool-running-with-error"
	// PollOutage carries out the write. The next 8 polls get 503.
	PollOutage Fault = "poll-outage"
	// PollNotFound carries out the write. The next poll gets 404.
	PollNotFound Fault = "poll-not-found"
	// PollUnauthenticated carries out the write. The next poll gets 401.
	PollUnauthenticated Fault = "poll-unauthenticated"
	// ReadFails carries out the write. The next read of a cluster or of its
	// pools gets 403.
	ReadFails Fault = "read-fails"
)

const outagePolls = 8

// outages counts the reads that earlier writes' faults have yet to spoil.
type outages struct{ unavailablePolls, unauthenticatedPolls, lostPolls, deniedReads int }

func (o *outages) start(f Fault) {
	switch f {
	case PollOutage:
		o.unavailablePolls = outagePolls
	case PollNotFound:
		o.lostPolls = 1
	case PollUnauthenticated:
		o.unauthenticatedPolls = 1
	case ReadFails:
		o.deniedReads = 1
	default:
	}
}

// poll returns the error that the next poll gets, if there is one.
func (o *outages) poll(operation string) error {
	switch {
	case o.unavailablePolls > 0:
		o.unavailablePolls--
		return unavailable()
	case o.unauthenticatedPolls > 0:
		o.unauthenticatedPolls--
		return &refusal{code: http.StatusUnauthorized, status: "UNAUTHENTICATED", reason: "authError", message: "Request had invalid authentication credentials."}
	case o.lostPolls > 0:
		o.lostPolls--
		return notFound("operation " + operation)
	default:
		return nil
	}
}

// read returns the error that the next read of a cluster or pool gets, if there is one.
func (o *outages) read() error {
	if o.deniedReads == 0 {
		return nil
	}
	o.deniedReads--
	return Denied.refuse("")
}

// poolStatus returns the status in which the fault leaves a new pool.
func (f Fault) poolStatus() string {
	switch f {
	case PoolInError:
		return "ERROR"
	case PoolRunningWithError:
		return "RUNNING_WITH_ERROR"
	default:
		return "RUNNING"
	}
}

// Inject queues faults, one for each of the next writes. It replaces any that
// are still queued, and ends any outage that an earlier fault began.
func (e *Emulator) Inject(faults ...Fault) error {
	known := []Fault{
		NoFault, Busy, BusyLegacy, BusyRepairing, QuotaExceeded, TooManyOperations, Denied, OperationFails, ConnectionCut,
		ServerError, ClusterDegraded, PoolInError, PoolRunningWithError, PollOutage, PollNotFound, PollUnauthenticated, ReadFails,
	}
	for _, f := range faults {
		if !slices.Contains(known, f) {
			return fmt.Errorf("unknown fault %q; there are %q", f, known)
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.faults, e.outages = slices.Clone(faults), outages{}
	return nil
}

// refuse returns the error with which the fault turns a write away, if it does.
func (f Fault) refuse(cluster string) error {
	switch f {
	case Busy:
		return busy("operation-0")
	case BusyLegacy:
		return failedPrecondition("Operation operation-0 is currently upgrading cluster " + cluster + ". Please wait and try again once it is done.")
	case BusyRepairing:
		return failedPrecondition("Cluster is currently being created, deleted, updated or repaired and cannot be updated.")
	case QuotaExceeded:
		return &refusal{
			code: http.StatusForbidden, status: "PERMISSION_DENIED", reason: "rateLimitExceeded", info: "RATE_LIMIT_EXCEEDED",
			message: "Quota exceeded for quota metric 'Write requests' and limit 'Write requests per minute' of service " +
				"'container.googleapis.com' for consumer 'project_number:" + projectNumber + "'.",
		}
	case TooManyOperations:
		return &refusal{
			code: http.StatusTooManyRequests, status: "RESOURCE_EXHAUSTED", reason: "rateLimitExceeded",
			message: fmt.Sprintf("Too many operations: cluster %q hits the concurrent operations quota 5, please try again later.", cluster),
		}
	case Denied:
		return &refusal{code: http.StatusForbidden, status: "PERMISSION_DENIED", reason: "forbidden", message: "The caller lacks a required permission."}
	default:
		return nil
	}
}
