package main

import (
	"context"

	"github.com/gkeshim/gkeshim/internal/harness/replay"
)

const replayHelp = `Examples:
  TF_LOG=DEBUG TF_LOG_PATH=gke.log terraform apply -parallelism=1
  gkeshim replay gke.log --save testdata/recordings/sorted-taints.json

Usage: gkeshim replay [flags] LOG

Replays the GKE calls in a debug log of the Google provider, or of gkeshim's, on
the emulator. It says where the two differ, and which of the emulator's dialects
the log settles. A saved recording is a LOG too, and "-" is standard input.

Exit status: 0, or 1 if the emulator differs, or 2 on bad usage or input.
`

func replayLog(ctx context.Context, args []string, c console) int {
	f := newFlags("replay")
	asJSON := f.Bool("json", false, "print the report as JSON")
	path := f.String("save", "", "write a recording without tokens, certificates, addresses or project names to a new `file`")
	operands, code, done := f.parse(args, replayHelp, c)
	if done {
		return code
	} else if len(operands) != 1 {
		return f.wrongOperands(c, "one log, or - for standard input")
	}
	recording, err := load(c, operands[0], replay.MaxSize, replay.Read)
	var report replay.Report
	if err == nil {
		report, err = recording.Run(ctx)
	}
	if err == nil && *path != "" {
		if err = saveNew(*path, indented(recording)); err == nil {
			c.log("Saved %s. Read it before you share it: it still has the names of clusters, pools, networks, keys and labels.", *path)
		}
	}
	if err != nil {
		return c.fail(exitUsage, err)
	}
	return c.report(report, report.Text, *asJSON, len(report.Differences) > 0)
}
