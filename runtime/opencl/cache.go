package opencl

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A cacheEntry is the path of a program's binary on disk, or "" where the user has no cache.
// The file starts with the binary's checksum, since drivers crash on damaged ones.
// Whatever goes wrong with it costs only a compilation, so nothing is reported.
type cacheEntry string

// cacheEntryFor is the entry for all the texts that a binary depends on.
func cacheEntryFor(texts ...string) cacheEntry {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	return cacheEntry(filepath.Join(dir, "gokernel", "opencl", hex.EncodeToString(key[:])))
}

// load returns what was stored, or nil.
func (e cacheEntry) load() []byte {
	data, err := os.ReadFile(string(e))
	if err != nil || len(data) < sha256.Size {
		return nil
	}
	binary := data[sha256.Size:]
	if sum := sha256.Sum256(binary); !bytes.HasPrefix(data, sum[:]) {
		return nil
	}
	return binary
}

// store writes by renaming, so that other processes see all of the file or none.
func (e cacheEntry) store(binary []byte) {
	dir := filepath.Dir(string(e))
	if e == "" || len(binary) == 0 || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	f, err := os.CreateTemp(dir, "partial-")
	if err != nil {
		return
	}
	sum := sha256.Sum256(binary)
	_, err = f.Write(append(sum[:], binary...))
	if errors.Join(err, f.Close()) != nil || os.Rename(f.Name(), string(e)) != nil {
		_ = os.Remove(f.Name())
	}
}
