// Command gkeshim says what plans, configurations and logs mean for GKE's node
// pools, with no cloud or credentials, and serves the GKE emulator.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
)

const usage = `Examples:
  terraform show -json tfplan | gkeshim explain -
  gcloud container clusters list --format=json | gkeshim check -
  gkeshim roundtrip before.tf after.tf

Usage:
  gkeshim explain PLAN.json                   say what a plan does to clusters, pools and their nodes
  gkeshim check DESCRIPTION [CONFIGURATION]   find pools whose CPU limits are off, or that differ from their files
  gkeshim roundtrip PATH [NEXT ...]           plan and apply each file or folder against the emulator
  gkeshim replay LOG                          compare the emulator with the GKE calls in a debug log
  gkeshim emulator                            serve the GKE emulator
  gkeshim --version

Run a command with --help for its examples and flags.
`

const (
	exitOK = iota
	exitFailed
	exitUsage
)

func main() {
	// The SDK writes its debugging chatter to the standard logger.
	log.SetOutput(io.Discard)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// Once asked to stop, let a second signal end the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr}))
}

func run(ctx context.Context, args []string, c console) int {
	if len(args) == 0 {
		c.log("%s", usage)
		return exitUsage
	}
	switch args[0] {
	case "explain":
		return explainPlan(args[1:], c)
	case "check":
		return checkFleet(ctx, args[1:], c)
	case "roundtrip":
		return roundTrip(ctx, args[1:], c)
	case "replay":
		return replayLog(ctx, args[1:], c)
	case "emulator":
		return emulate(ctx, args[1:], c)
	case "help", "--help", "-help", "-h":
		c.print(usage)
		return exitOK
	case "version", "--version", "-version":
		c.print(version())
		return exitOK
	default:
		return c.fail(exitUsage, fmt.Errorf("unknown command %q\n%s", args[0], usage))
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return "gkeshim " + info.Main.Version + "\n"
	}
	return "gkeshim (devel)\n"
}
