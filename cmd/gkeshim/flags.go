package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
)

// flags are one command's.
type flags struct {
	*flag.FlagSet
	version bool
}

func newFlags(command string) *flags {
	f := &flags{FlagSet: flag.NewFlagSet(command, flag.ContinueOnError)}
	f.SetOutput(io.Discard)
	f.BoolVar(&f.version, "version", false, "print the version")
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

// wrongOperands refuses a command line that does not have what the command takes.
func (f *flags) wrongOperands(c console, wanted string) int {
	return c.fail(exitUsage, fmt.Errorf("give %s; see gkeshim %s --help", wanted, f.Name()))
}
