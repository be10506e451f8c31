package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"
)

// progress keeps one line on a terminal up to date during a long run.
type progress struct {
	mu      sync.Mutex
	out     io.Writer
	started time.Time
	status  string
	shown   bool
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func (p *progress) set(status string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.status = status
}

// show draws the line at each tick, so a short run prints nothing, until stop is called.
func (p *progress) show(ticks <-chan time.Time) (stop func()) {
	const eraseLine = "\r\x1b[K"
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case now := <-ticks:
				p.mu.Lock()
				_, _ = fmt.Fprintf(p.out, "%s%s (%s)", eraseLine, p.status, now.Sub(p.started).Round(time.Second))
				p.shown = true
				p.mu.Unlock()
			}
		}
	})
	return func() {
		close(stopped)
		if drawing.Wait(); p.shown {
			_, _ = io.WriteString(p.out, eraseLine)
		}
	}
}
