// Decoding sensor frames: package-level tables filled in init (one changed between calls),
// encoding/binary, bytes, and a sentinel error per frame whose identity survives.
package packets

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"testing"

	"programs/same"
)

var (
	ErrShort    = errors.New("frame too short")
	ErrMagic    = errors.New("not a sensor frame")
	ErrChecksum = errors.New("checksum mismatch")

	magic    = []byte("SN")
	crcTable [256]uint16
	gain     []float32 // by channel
)

func init() {
	for i := range crcTable {
		crc := uint16(i) << 8
		for range 8 {
			crc = crc<<1 ^ crc>>15*0x1021
		}
		crcTable[i] = crc
	}
	for channel := range 8 {
		gain = append(gain, 1+float32(channel)/16)
	}
}

func checksum(data []byte) uint16 {
	crc := uint16(0xffff)
	for _, b := range data {
		crc = crc<<8 ^ crcTable[byte(crc>>8)^b]
	}
	return crc
}

type Reading struct {
	Station []byte
	Value   float32
	Offset  int64
	Ack     []byte
}

func decode(frame []byte) (Reading, error) {
	if len(frame) < 11 {
		return Reading{}, ErrShort
	}
	body, sum := frame[:len(frame)-2], binary.BigEndian.Uint16(frame[len(frame)-2:])
	body, ok := bytes.CutPrefix(body, magic)
	if !ok {
		return Reading{}, ErrMagic
	}
	if checksum(body) != sum {
		return Reading{}, ErrChecksum
	}
	value := math.Float32frombits(binary.LittleEndian.Uint32(body[1:])) * gain[body[0]]
	offset, n := binary.Varint(body[5:])
	station, _, _ := bytes.Cut(body[5+n:], []byte{0})
	ack := binary.BigEndian.AppendUint16([]byte("OK"), sum)
	return Reading{bytes.ToUpper(station), value, offset, ack}, nil
}

//gokernel:parallel
func DecodeAll(frames [][]byte) ([]Reading, []error) {
	readings, errs := make([]Reading, len(frames)), make([]error, len(frames))
	for i, frame := range frames {
		readings[i], errs[i] = decode(frame)
	}
	return readings, errs
}

func encode(i int) []byte {
	body := binary.LittleEndian.AppendUint32([]byte{byte(i % 8)}, math.Float32bits(float32(i)/3))
	body = binary.AppendVarint(body, int64(i*i*(i-900)))
	body = append(body, []string{"north\x00\x00", "pier-4\x00", "tromsø"}[i%3]...)
	return binary.BigEndian.AppendUint16(append([]byte("SN"), body...), checksum(body))
}

func Check(t *testing.T) {
	frames := make([][]byte, 2000)
	for i := range frames {
		frames[i] = encode(i)
		if i%11 == 0 {
			frames[i][i%7] ^= 0x10
		} else if i%97 == 0 {
			frames[i] = frames[i][:i%10]
		}
	}
	defer func(old float32) { gain[3] = old }(gain[3])
	for range 2 {
		want, wantErrs := DecodeAll(frames)
		got, errs, err := DecodeAllKernel(t.Context(), frames)
		same.OK(t, err)
		same.Bits(t, got, want)
		for i := range wantErrs {
			if errs[i] != wantErrs[i] {
				t.Fatalf("frame %d: got error %v, want the sentinel %v itself", i, errs[i], wantErrs[i])
			}
		}
		gain[3] *= 0.9 // recalibrated
	}
}
