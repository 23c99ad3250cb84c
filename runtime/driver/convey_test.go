package driver_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime/driver"
)

// A tripling sends each piece of its words to a tray's place on the device, and fetches three times them.
type tripling struct {
	words   []uint64
	program driver.Program
	places  driver.Addr
}

const pieceWords = 1001

func (j *tripling) piece(n int) []byte { return bytesOf(j.words[n*pieceWords:][:pieceWords]) }

func (j *tripling) Load(piece, number int, tray driver.Tray) error {
	place, cargo := j.places+driver.Addr(number*8*pieceWords), tray.Bytes()[8:][:8*pieceWords]
	copy(cargo, j.piece(piece))
	return cmp.Or(
		tray.Send(place, cargo),
		tray.Launch(j.program, "axpy", line(3, 64), []uint64{uint64(place), uint64(place), 2, pieceWords}),
		tray.Fetch(cargo, place))
}

func (j *tripling) Unload(piece int, tray driver.Tray) { copy(j.piece(piece), tray.Bytes()[8:]) }

func TestATraysCommandsRunInOrder(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		const pieces = 37
		conveyor := d.(driver.Conveyor)
		trays, _ := conveyor.Trays(8 << 20)
		job := &tripling{program: build(t, d), places: upload(t, d, make([]uint64, trays*pieceWords))}
		var want []uint64
		for i := range uint64(pieces * pieceWords) {
			job.words, want = append(job.words, i), append(want, 3*i)
		}
		if check(t, conveyor.Convey(job, pieces)); !slices.Equal(job.words, want) {
			t.Error("the words differ from Go's")
		}
	})
}

func TestKernelsStoreInMappedMemory(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		mapper, ok := d.(driver.Mapper)
		if !ok {
			t.Skip("the device maps no memory")
		}
		memory, addr, err := mapper.Map(8)
		check(t, err)
		clear(memory)
		check(t, build(t, d).Launch("axpy", line(1, 32), []uint64{uint64(upload(t, d, []uint64{7})), uint64(addr), 6, 1}))
		if check(t, d.Wait()); !bytes.Equal(memory, binary.LittleEndian.AppendUint64(nil, 42)) {
			t.Errorf("the host sees %v", memory)
		}
	})
}
