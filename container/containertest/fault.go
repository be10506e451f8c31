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
	// TooManyOperations answers 429.
	TooManyOperations Fault = "too-many-operations"
	// Denied answers 403.
	Denied Fault = "denied"
	// OperationFails accepts the write. Its operation then fails without effect.
	OperationFails Fault = "operation-fails"
	// ConnectionCut carries out the write and closes the connection unanswered.
	ConnectionCut Fault = "connection-cut"
)

// Inject queues faults, one for each of the next writes. It replaces any that
// are still queued.
func (e *Emulator) Inject(faults ...Fault) error {
	known := []Fault{NoFault, Busy, BusyLegacy, TooManyOperations, Denied, OperationFails, ConnectionCut}
	for _, f := range faults {
		if !slices.Contains(known, f) {
			return fmt.Errorf("unknown fault %q; there are %q", f, known)
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.faults = slices.Clone(faults)
	return nil
}

// refuse returns the error with which the fault turns a write away, if it does.
func (f Fault) refuse(cluster string) error {
	switch f {
	case Busy:
		return busy("operation-0")
	case BusyLegacy:
		return &refusal{
			code: http.StatusBadRequest, status: "FAILED_PRECONDITION", reason: "failedPrecondition",
			message: "Operation operation-0 is currently upgrading cluster " + cluster + ". Please wait and try again once it is done.",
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
