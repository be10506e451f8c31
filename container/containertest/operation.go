package containertest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const (
	projectNumber = "123456789012"
	slowPolls     = 2
	// keptOperations is how many of the latest operations can be polled. Older ones are forgotten, so that memory stays flat.
	keptOperations = 1000
	stockout       = "The zone does not have enough resources available to fulfill the request."
)

type operation struct {
	project string
	body    object
	// polls counts down to finish, which gives the write its effect.
	polls  int
	finish func() error
}

// begin checks a write by applying it to a copy, and starts its operation.
func (e *Emulator) begin(c *call, w write) (object, error) {
	if err := c.parse(e.parser(), w); err != nil {
		return nil, err
	}
	creating := strings.HasPrefix(w.operationType, "CREATE_")
	if c.name == "" {
		c.name = jsontree.Get[string](c.body, "cluster.name")
	}
	if len(e.faults) > 0 {
		c.fault, e.faults = e.faults[0], e.faults[1:]
	}
	if err := c.fault.refuse(c.name); err != nil {
		return nil, err
	}
	held, err := e.target(c, w)
	if err != nil {
		return nil, err
	}
	if _, err := e.try(c, w, held); err != nil {
		return nil, err
	}

	op := e.newOperation(c, w)
	op.finish = func() error { return e.commit(c, w, held) }
	if creating && c.fault != OperationFails {
		// What is being created can be seen at once.
		err, op.finish = op.finish(), func() error { return nil }
	}
	if c.fault == OperationFails || c.fault == PoolInError {
		op.polls, op.finish = max(op.polls, 1), func() error { return invalid(stockout) }
	}
	e.outages.start(c.fault)
	reply := op.body
	if c.fault == PollOutage || c.fault == PollNotFound || c.fault == PollUnauthenticated {
		// The client is told that the operation is running, so that it has to poll.
		reply = maps.Clone(reply)
	}
	held.running = op
	if op.polls == 0 {
		op.advance()
	}
	if c.fault == ServerError {
		return nil, unavailable()
	}
	return reply, err
}

// target returns the cluster that a write is for, if it is free to take one.
func (e *Emulator) target(c *call, w write) (*cluster, error) {
	held, err := e.find(c)
	switch {
	case w.operationType == "CREATE_CLUSTER" && err == nil:
		return nil, alreadyExists(c.clusterName())
	case w.operationType == "CREATE_CLUSTER":
		return &cluster{project: c.project}, nil
	case err == nil && held.busy():
		// Time passes for an operation that nobody polls, too.
		held.running.advance()
		return nil, busy(jsontree.Get[string](held.running.body, "name"))
	default:
		return held, err
	}
}

// try returns the cluster after a write. Its body is nil if it is gone.
func (e *Emulator) try(c *call, w write, held *cluster) (*cluster, error) {
	attempt, draft := *c, held.draft()
	attempt.body = jsontree.Copy(c.body)
	if err := w.apply(e, &attempt, draft); err != nil {
		return nil, err
	}
	return draft, checkNeeds(e.clusterNeeds(), held.body, draft.body)
}

func (e *Emulator) commit(c *call, w write, held *cluster) error {
	draft, err := e.try(c, w, held)
	switch {
	case err != nil:
		return err
	case draft.body == nil:
		e.clusters = slices.DeleteFunc(e.clusters, func(other *cluster) bool { return other == held })
	case held.body == nil:
		e.clusters = append(e.clusters, held)
	}
	held.body, held.hidden, held.dormant = draft.body, draft.hidden, draft.dormant
	return nil
}

func (e *Emulator) newOperation(c *call, w write) *operation {
	now := time.Now()
	name, target := fmt.Sprintf("operation-%d-%s", now.UnixMilli(), uuid.NewString()), "clusters/"+c.name
	if pool := c.pool + jsontree.Get[string](c.body, "nodePool.name"); pool != "" {
		target += "/nodePools/" + pool
	}
	op := &operation{project: c.project, body: object{
		"name": name, "operationType": w.operationType, "status": "RUNNING", "zone": c.location, "startTime": timestamp(now),
		"selfLink": c.link(projectNumber, "operations/"+name), "targetLink": c.link(projectNumber, target),
	}}
	if e.speaks(SlowOperations) {
		op.polls = slowPolls
	}
	if len(e.operations) == keptOperations {
		e.operations = slices.Delete(e.operations, 0, 1)
	}
	e.operations = append(e.operations, op)
	return op
}

func (op *operation) done() bool { return op.body["status"] == "DONE" }

func (op *operation) advance() {
	if op.polls--; op.done() || op.polls > 0 {
		return
	}
	if err := op.finish(); err != nil {
		const resourceExhausted = 8
		op.body["error"], op.body["statusMessage"] = object{"code": resourceExhausted, "message": err.Error()}, err.Error()
	}
	op.body["status"], op.body["endTime"], op.finish = "DONE", timestamp(time.Now()), nil
}

func (op *operation) in(c *call) bool {
	return (c.project == op.project || c.project == projectNumber) && (c.location == "-" || c.location == op.body["zone"])
}

func (e *Emulator) poll(c *call) (object, error) {
	for _, op := range slices.Backward(e.operations) {
		if op.body["name"] == c.name && op.in(c) {
			op.advance()
			return op.body, e.outages.poll(c.name)
		}
	}
	return nil, notFound("operation " + c.name)
}

func (e *Emulator) listOperations(c *call) object {
	var bodies list
	for _, op := range e.operations {
		if op.in(c) {
			bodies = append(bodies, op.body)
		}
	}
	return listing("operations", bodies)
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
