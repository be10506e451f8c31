// Command gkeshim shows what GKE configurations would do, with no cloud,
// credentials or Terraform binary, and serves the GKE emulator.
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

	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

const usage = `Usage:
  gkeshim roundtrip [flags] PATH [NEXT ...]   plan and apply each file or folder against the emulator
  gkeshim emulator [flags]                    serve the GKE emulator
  gkeshim --version

Run a command with --help for its flags.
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
	os.Exit(run(ctx, os.Args[1:], console{os.Stdout, os.Stderr}))
}

// console is where a command writes. It escapes what a file could use to control
// a terminal. Nothing can be done if a write fails.
type console struct{ out, err io.Writer }

func (c console) print(text string) { _, _ = io.WriteString(c.out, textfile.Escape(text)) }

func (c console) log(format string, args ...any) {
	_, _ = fmt.Fprintln(c.err, textfile.Escape(fmt.Sprintf(format, args...)))
}

func (c console) fail(code int, err error) int {
	c.log("gkeshim: %v", err)
	return code
}

func run(ctx context.Context, args []string, c console) int {
	if len(args) == 0 {
		c.log("%s", usage)
		return exitUsage
	}
	switch args[0] {
	case "roundtrip":
		return roundTrip(ctx, args[1:], c)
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
