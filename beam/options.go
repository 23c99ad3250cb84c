package gkbeam

import (
	"context"
	"fmt"
	"reflect"

	"github.com/gokernel/gokernel"
)

// An Option changes how a transform calls its stub.
type Option func(*config)

// A config is serialised with its transform.
type config struct {
	Stub   string
	Size   int
	Device string
}

// BatchSize sets the most elements in one call. By default they are 262,144, or as many
// as fill 64 MiB by themselves if that is fewer. A batch never outlasts its bundle, whose size is the runner's choice.
func BatchSize(elements int) Option {
	if elements < 1 {
		panic(fmt.Sprintf("gkbeam.BatchSize(%d): a batch needs at least one element", elements))
	}
	return func(c *config) { c.Size = elements }
}

// Device names the device, as [gokernel.WithDevice] does. A worker that lacks
// it fails its bundles. By default each worker follows its own GOKERNEL_DEVICE.
func Device(name string) Option { return func(c *config) { c.Device = name } }

func configure[T any](stub string, options []Option) config {
	const threads, bytes = 1 << 18, 64 << 20 // about what a large GPU runs at once
	c := config{Stub: stub, Size: min(threads, 1+bytes/(1+int(reflect.TypeFor[T]().Size())))}
	for _, option := range options {
		option(&c)
	}
	return c
}

// forCall returns the context for a stub's call on a batch.
func (c config) forCall(ctx context.Context, elements int) context.Context {
	batchSize.Update(ctx, int64(elements))
	return gokernel.WithProfile(gokernel.WithDevice(ctx, c.Device), func(p gokernel.Profile) { publish(ctx, p) })
}
