package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/secret"
)

const emulatorHelp = `Examples:
  gkeshim emulator --bodies
  gkeshim emulator --listen 127.0.0.1:8080 --seed prod.yaml

Usage: gkeshim emulator [flags]

Serves an in-memory GKE API until it is interrupted. Its one line of output is the
value for a provider's container_custom_endpoint. Standard error gets the settings
that keep the Google provider and gcloud on loopback, and then each request. The
emulator checks no credentials.
`

func emulate(ctx context.Context, args []string, c console) int {
	f := newFlags("emulator")
	setup := emulatorFlags(f)
	address := f.String("listen", "127.0.0.1:0", "the `address` to listen on; port 0 picks a free one, and no host means loopback")
	bodies := f.Bool("bodies", false, "log each request's body too")
	operands, code, done := f.parse(args, emulatorHelp, c)
	if done {
		return code
	} else if len(operands) > 0 {
		return c.fail(exitUsage, fmt.Errorf("unexpected argument %q; see gkeshim emulator --help", operands[0]))
	}
	host, port, err := net.SplitHostPort(*address)
	if err != nil {
		return c.fail(exitUsage, err)
	}
	e, err := containertest.New(setup.dialects...)
	if err == nil {
		err = setup.read(c)
	}
	if err == nil {
		err = setup.seed(e)
	}
	if err != nil {
		return c.fail(exitUsage, err)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return c.fail(exitFailed, err)
	}
	c.log("%s", loopbackSettings(listener.Addr().String()))
	c.print("http://" + listener.Addr().String() + "/v1/\n")

	server := &http.Server{Handler: logged(e, c, *bodies), ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return c.fail(exitFailed, err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close() // a client is holding its connection open
	}
	return exitOK
}

// logged prints requests as they come, which also keeps them from piling up.
// It does so off the request's path, so an unread pipe cannot stall the API.
func logged(e *containertest.Emulator, c console, bodies bool) http.Handler {
	const backlog = 1024
	lines := make(chan containertest.Request, backlog)
	go func() {
		for r := range lines {
			line := fmt.Sprintf("%d %s %q", r.Status, r.Method, r.Path)
			if body, err := jsontree.Parse(r.Body); err == nil {
				secret.DropCredentials(body)
				line += " " + jsontree.Format(body)
			}
			c.log("%s", line)
		}
	}()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e.ServeHTTP(w, r)
		for _, request := range e.TakeRequests() {
			if !bodies {
				request.Body = nil
			}
			select {
			case lines <- request:
			default:
			}
		}
	})
}
