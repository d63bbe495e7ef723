#!/usr/bin/env bash
# Makes the files of this folder with ffmpeg and sox. Unless a name says otherwise, each is a quarter of a second of
# 440 Hz at half the full level.
set -euo pipefail
cd "$(dirname "$0")"

tone='0.5*sin(2*PI*440*t)'
quiet=(-loglevel error -y)
plain=(-bitexact -map_metadata -1)

# encode FILE CHANNELS RATE OPTIONS...
encode() {
  ffmpeg "${quiet[@]}" -f lavfi -i "aevalsrc=$2:s=$3:d=0.25" "${@:4}" "${plain[@]}" "$1"
}

encode tone.mp3 "$tone" 16000 -b:a 24k
encode tone.flac "$tone" 8000 -sample_fmt s16 -metadata_header_padding 0
encode tone.ogg "$tone" 8000 -c:a libvorbis -page_duration 50000
encode tone_and_click.ogg "$tone+0.4*eq(n\,5000)" 44100 -c:a libvorbis
encode flac.ogg "$tone" 8000 -c:a flac -sample_fmt s16
encode opus.ogg "$tone" 8000 -c:a libopus -b:a 6k
encode tone.m4a "$tone" 8000 -b:a 8k
encode ms_adpcm.wav "$tone" 8000 -c:a adpcm_ms
encode mu_law.wav "$tone" 8000 -c:a pcm_mulaw
encode a_law.wav "$tone" 8000 -c:a pcm_alaw
encode only_centre_of_three.ogg "0|0|$tone:c=3.0" 8000 -c:a libvorbis
encode only_rear_of_six.ogg "0|0|0|0|$tone|$tone:c=5.1" 44100 -c:a libvorbis -q:a 3
encode cover.ogg "$tone" 8000 -f lavfi -i color=red:s=16x16:d=0.04 -c:v libtheora -c:a libvorbis
sox -R -r 8000 -n -c 2 -e ima-adpcm ima_adpcm.wav synth 0.25 sine 440 vol 0.5
sox -R -D -r 8000 -n -b 8 tone_500hz_8_bits.wav synth 0.25 square 500 vol 0.7
