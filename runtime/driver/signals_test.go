//go:build unix

package driver_test

import (
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gokernel/gokernel/runtime/driver"
)

func TestGoKeepsItsSignals(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		t.Setenv("XDG_CACHE_HOME", t.TempDir()) // so that the compiler runs
		check(t, build(t, d).Launch("nothing", line(1, 1), nil))
		check(t, d.Wait())

		// These come first: LLVM's handlers swallow one signal, and then remove themselves.
		received := make(chan os.Signal, 1)
		for _, sent := range []syscall.Signal{syscall.SIGFPE, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2} {
			signal.Notify(received, sent)
			check(t, syscall.Kill(os.Getpid(), sent))
			select {
			case <-received:
			case <-time.After(time.Minute):
				t.Errorf("%v never reached Go", sent)
			}
			signal.Stop(received)
		}

		var pointer *int
		var zero int
		for want, fail := range map[string]func(){
			"nil pointer dereference": func() { *pointer = 1 },
			"integer divide by zero":  func() { zero = 1 / zero },
		} {
			if got := panicText(fail); !strings.Contains(got, want) {
				t.Errorf("the panic is %q, want %q", got, want)
			}
		}
	})
}

func panicText(f func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return ""
}
