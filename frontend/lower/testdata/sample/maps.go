package sample

import "maps"

func Maps(s *State) {
	var none map[int8]int
	delete(none, 1)
	clear(none)
	for range none {
		put(s, -1)
	}
	put(s, len(none), none[1], len(maps.Clone(none)))

	m, random := make(map[int8]int, s.A&7-3), uint64(s.B)
	for i := range int(s.C & 63) {
		random = random*6364136223846793005 + 1442695040888963407
		switch key, choice := int8(random>>59)-16, random>>40&63; {
		case choice == 0:
			clear(m)
		case choice < 3:
			old := m
			m = maps.Clone(m)
			clear(old)
		case choice < 24:
			delete(m, key)
		default:
			m[key] += i
		}
		v, ok := m[int8(random>>30&31)-16]
		put(s, v, len(m))
		putBool(s, ok)
	}
	sum := 0
	for key, v := range m {
		sum += (int(key) + 99) * (v + 1)
		if delete(m, key); v&1 == 0 {
			m[key] = -1 // a new entry, which adds nothing if it is met
		}
	}
	put(s, sum)
}

func MapKeys(s *State) {
	floats := map[float64]int{0: 4, s.X: 1, s.Y: 2}
	floats[-s.Z] += 8
	delete(floats, s.W)
	put(s, len(floats), floats[s.X], floats[-s.Y], floats[s.Z])
	for key := range floats {
		if key == 0 {
			putFloat(s, key)
		}
	}

	type mixed struct {
		flag bool
		_    int
		z    complex64
		text [2]string
		held any
	}
	set := map[mixed]struct{}{}
	for _, held := range [...]any{nil, s.A, s.B, int(s.A), &s.A, &s.B, s.S, s.T, s.X, [1]any{s.Y}, [1]any{-s.Y}} {
		set[mixed{flag: s.C > 2, z: complex(float32(s.Z), 0), text: [2]string{1: s.S}, held: held}] = struct{}{}
		_, ok := set[mixed{flag: true, z: -complex(float32(-s.Z), 0), text: [2]string{1: s.S}, held: held}]
		putBool(s, ok)
	}
	put(s, len(set))
}

func LargeMapEntries(s *State) {
	m := map[[65]int8][65]int8{{64: 1}: {2}}
	m[[65]int8{64: int8(s.A)}] = [65]int8{64: int8(s.B)}
	v, ok := m[[65]int8{64: int8(s.C)}]
	var sum int8
	for key, value := range m {
		m[key] = [65]int8{}
		sum += key[64] ^ value[64] ^ value[s.D&1]
	}
	put(s, v[0], v[64], sum)
	putBool(s, ok)
}
