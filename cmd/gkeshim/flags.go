package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

// flags has what both commands take: how to set up the emulator.
type flags struct {
	*flag.FlagSet
	dialects []containertest.Dialect
	seeds    []seedFile
	version  bool
}

// seedFile is read only once, since it may be a pipe and a round trip may start over.
type seedFile struct {
	path string
	read func() ([]byte, error)
}

func newFlags(command string) *flags {
	f := &flags{FlagSet: flag.NewFlagSet(command, flag.ContinueOnError)}
	f.SetOutput(io.Discard)
	f.BoolVar(&f.version, "version", false, "print the version")
	f.Func("dialect", fmt.Sprintf("make the emulator differ in the `named` way; repeatable, or a list with commas\n%v", containertest.Dialects()),
		func(names string) error {
			for name := range strings.SplitSeq(names, ",") {
				f.dialects = append(f.dialects, containertest.Dialect(strings.TrimSpace(name)))
			}
			return nil
		})
	f.Func("seed", "start with the clusters in a `file` from: gcloud container clusters describe --format=json; repeatable",
		func(path string) error {
			f.seeds = append(f.seeds, seedFile{path, sync.OnceValues(func() ([]byte, error) { return textfile.Read(path) })})
			return nil
		})
	return f
}

// parse takes flags before, between and after the operands. If done, the
// command should exit with the code.
func (f *flags) parse(args []string, help string, c console) (operands []string, code int, done bool) {
	for {
		switch err := f.Parse(args); {
		case errors.Is(err, flag.ErrHelp):
			c.print(help + "\nFlags:\n")
			f.SetOutput(c.out)
			f.PrintDefaults()
			return nil, exitOK, true
		case err != nil:
			return nil, c.fail(exitUsage, fmt.Errorf("%w; see gkeshim %s --help", err, f.Name())), true
		case f.version:
			c.print(version())
			return nil, exitOK, true
		}
		if used := len(args) - f.NArg(); f.NArg() == 0 || used > 0 && args[used-1] == "--" {
			return append(operands, f.Args()...), exitOK, false
		}
		operands, args = append(operands, f.Arg(0)), f.Args()[1:]
	}
}

func (f *flags) seed(e *containertest.Emulator) error {
	for _, file := range f.seeds {
		text, err := file.read()
		if err != nil {
			return err
		}
		if err := e.Seed(text); err != nil {
			return fmt.Errorf("%s: %w", file.path, err)
		}
	}
	return nil
}
