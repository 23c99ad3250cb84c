package runtime

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/gokernel/gokernel/runtime/choice"
)

// A phase is a part of a call that is timed.
type phase int

const (
	opening phase = iota
	building
	sending
	running
	fetching
	hosting
	phases
)

// A profile collects a call's line for GOKERNEL_PROFILE. The methods of a nil profile do nothing.
type profile struct {
	mu      sync.Mutex // func literals with kernel loops may run on several goroutines
	file    *os.File
	lastLap time.Time
	spent   [phases]time.Duration
	line    profileLine
}

// A profileLine is documented in package gokernel.
type profileLine struct {
	Func     string        `json:"func"`
	Device   string        `json:"device"`
	Launches int           `json:"launches"`
	BytesIn  int64         `json:"bytes_in"`
	BytesOut int64         `json:"bytes_out"`
	Open     time.Duration `json:"open_ns"`
	Build    time.Duration `json:"build_ns"`
	Send     time.Duration `json:"send_ns"`
	Kernel   time.Duration `json:"kernel_ns"`
	Fetch    time.Duration `json:"fetch_ns"`
	Host     time.Duration `json:"host_ns"`
	Total    time.Duration `json:"total_ns"`
	InOrder  detours       `json:"in_order,omitempty"`
	OnCPU    detours       `json:"on_cpu,omitempty"`
	Error    string        `json:"error,omitempty"`
}

// A detour counts the times that a loop did not run where it was meant to, for one reason.
type detour struct {
	Loop   int    `json:"loop"`
	Reason string `json:"reason"`
	Times  int    `json:"times"`
}

type detours []detour

func (list *detours) add(loop int, reason string) {
	for k := range *list {
		if d := &(*list)[k]; d.Loop == loop && d.Reason == reason {
			d.Times++
			return
		}
	}
	*list = append(*list, detour{loop, reason, 1})
}

// startProfile opens the file at once, so that a bad name is an error before the call has done anything.
func startProfile(name string) (*profile, error) {
	path := os.Getenv("GOKERNEL_PROFILE")
	if path == "" {
		return nil, nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return nil, fmt.Errorf("GOKERNEL_PROFILE: %w", err)
	}
	return &profile{file: file, lastLap: time.Now(), line: profileLine{Func: name}}, nil
}

// lap charges the time since the last lap to a phase.
func (p *profile) lap(ended phase) {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		now := time.Now()
		p.spent[ended] += now.Sub(p.lastLap)
		p.lastLap = now
	}
}

func (p *profile) setDevice(name choice.Device) {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.line.Device = name.String()
	}
}

func (p *profile) launched() {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.line.Launches++
	}
}

func (p *profile) moved(in, out int64) {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.line.BytesIn += in
		p.line.BytesOut += out
	}
}

func (p *profile) ranInOrder(loop int, reason inOrder) {
	if p != nil && reason != "" {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.line.InOrder.add(loop, string(reason))
	}
}

func (p *profile) ranOnCPU(loop int, reason error) {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.line.OnCPU.add(loop, reason.Error())
	}
}

// write appends the line in one piece, so that those of concurrent calls do not mix.
func (p *profile) write(result error) error {
	if p == nil {
		return nil
	}
	p.lap(hosting)
	p.mu.Lock()
	defer p.mu.Unlock()
	line := &p.line
	line.Open, line.Build, line.Send = p.spent[opening], p.spent[building], p.spent[sending]
	line.Kernel, line.Fetch, line.Host = p.spent[running], p.spent[fetching], p.spent[hosting]
	for _, spent := range p.spent {
		line.Total += spent
	}
	if len(line.OnCPU) > 0 && line.Launches == 0 {
		line.Device = choice.CPU
	}
	if result != nil {
		line.Error = fmt.Sprint(result) // which survives an Error method that panics on a nil pointer
	}
	if err := errors.Join(json.NewEncoder(p.file).Encode(line), p.file.Close()); err != nil {
		return fmt.Errorf("GOKERNEL_PROFILE: %w", err)
	}
	return nil
}
