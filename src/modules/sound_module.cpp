#include <alsa/asoundlib.h>

#include "modules/modules.hpp"

namespace facedir {
namespace {

void ignore_complaint(const char*, int, const char*, int, const char*, ...) {}

// ALSA's default device leads to PipeWire or PulseAudio where those run.
bool play_samples(const std::vector<std::int16_t>& samples, unsigned rate) {
  constexpr unsigned kLatency = 100'000;  // microseconds
  snd_lib_error_set_handler(ignore_complaint);
  snd_pcm_t* opened = nullptr;
  // Without waiting for a device that is busy.
  if (snd_pcm_open(&opened, "default", SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK) < 0) return false;
  const std::unique_ptr<snd_pcm_t, int (*)(snd_pcm_t*)> device(opened, snd_pcm_close);
  return snd_pcm_nonblock(opened, 0) == 0 &&
         snd_pcm_set_params(opened, SND_PCM_FORMAT_S16, SND_PCM_ACCESS_RW_INTERLEAVED, 1, rate, 1,
                            kLatency) == 0 &&
         snd_pcm_writei(opened, samples.data(), samples.size()) > 0 && snd_pcm_drain(opened) == 0;
}

}  // namespace

FACEDIR_MODULE SoundModule facedir_module{play_samples};

}  // namespace facedir
