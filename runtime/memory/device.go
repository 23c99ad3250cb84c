package memory

import (
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/runtime/driver"
)

// A Device is the memory of a driver's device. Whoever uses the driver's device holds its lock.
type Device struct {
	sync.Mutex
	driver driver.Device
	order  uint64 // in which several devices are locked

	stages uint64 // how many have begun
	buffer []byte // through which small spans travel together

	allocations int // that hold replicas; guarded by the table's lock
}

var devicesMade atomic.Uint64

// NewDevice manages the memory of d, for which there must be no other Device.
func NewDevice(d driver.Device) *Device {
	return &Device{driver: d, order: devicesMade.Add(1)}
}

// traffic counts bytes sent to and read from devices.
type traffic struct{ BytesIn, BytesOut int64 }

// A link is a device as a marshal.Memory that counts its traffic.
type link struct {
	device  *Device
	traffic *traffic
}

func (l link) Write(dst uint64, src []byte) error {
	l.traffic.BytesIn += int64(len(src))
	return l.device.driver.Write(driver.Addr(dst), src)
}

func (l link) Read(dst []byte, src uint64) error {
	l.traffic.BytesOut += int64(len(dst))
	return l.device.driver.Read(dst, driver.Addr(src))
}
