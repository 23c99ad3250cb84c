// Package staging makes large copies between Go's memory and a GPU fast.
//
// A GPU reaches only page-locked memory. Drivers copy the rest through buffers
// of their own on one thread, at a fraction of what the bus can carry, and
// locking the caller's pages takes longer than the copy. So large copies go in
// pieces through a few page-locked trays that are reused, on several goroutines.
package staging

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/runtime/driver"
)

const (
	maxCouriers = 16
	trayBytes   = 4 << 20
	minShare    = 2 << 20 // of a job, for each courier
	minStaged   = 4 << 20 // the driver makes smaller copies
)

// A Bus is what a driver does for staged copies.
type Bus interface {
	// Pin makes a Tray that lasts as long as the device.
	Pin(size int) (Tray, error)
	// Attach runs f on a goroutine that may use Trays.
	Attach(f func() error) error
	// Wait returns when the device's earlier commands have finished.
	Wait() error
}

// A Tray is a driver.Tray that can be waited for.
type Tray interface {
	driver.Tray
	// Finish returns when its copies, and the commands before them, have finished.
	Finish() error
}

// Couriers are the driver.Conveyor of one device. They do one job at a time.
type Couriers struct {
	Bus   Bus
	trays []Tray // made as jobs need them
	busy  int    // the couriers that the next job has
}

// traysEach lets a courier work on one tray while the GPU works on the other.
const traysEach = 2

// Trays implements driver.Conveyor.
func (c *Couriers) Trays(size int) (count, each int) {
	if size < minStaged {
		return 0, 0
	}
	wanted := min(maxCouriers, runtime.GOMAXPROCS(0), size/minShare)
	for len(c.trays) < wanted*traysEach {
		tray, err := c.Bus.Pin(trayBytes)
		if err != nil {
			break // fewer will do
		}
		c.trays = append(c.trays, tray)
	}
	c.busy = min(wanted, len(c.trays)/traysEach)
	return c.busy * traysEach, trayBytes
}

// Convey implements driver.Conveyor.
func (c *Couriers) Convey(job driver.Job, pieces int) error {
	if err := c.Bus.Wait(); err != nil {
		return err
	}
	t := &tour{job: job, pieces: pieces, trays: c.trays}
	errs := make([]error, c.busy)
	carry := func(courier int) { errs[courier] = c.Bus.Attach(func() error { return t.carry(courier) }) }
	var others sync.WaitGroup
	for other := 1; other < c.busy; other++ {
		others.Go(func() { carry(other) })
	}
	carry(0)
	others.Wait()
	return cmp.Or(errs...)
}

// A tour is a job whose pieces the couriers take in turn.
type tour struct {
	job    driver.Job
	pieces int
	trays  []Tray
	taken  atomic.Int64
}

// carry loads a courier's trays by turns, until no piece is left or one has failed. It leaves them idle.
func (t *tour) carry(courier int) (err error) {
	const none = -1
	loaded := [traysEach]int{none, none}
	for turn, idle := 0, 0; idle < traysEach; turn = (turn + 1) % traysEach {
		number := courier*traysEach + turn
		tray := t.trays[number]
		if loaded[turn] != none {
			if err = cmp.Or(err, tray.Finish()); err == nil {
				t.job.Unload(loaded[turn], tray)
			}
		}
		if err != nil {
			t.taken.Store(int64(t.pieces))
		}
		if piece := int(t.taken.Add(1) - 1); piece < t.pieces {
			loaded[turn], err = piece, t.job.Load(piece, number, tray)
		} else {
			loaded[turn] = none
			idle++
		}
	}
	return err
}
