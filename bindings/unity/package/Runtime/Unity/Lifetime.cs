using UnityEngine;

namespace Meshblade
{
    internal static class Lifetime
    {
        /// <summary>Destroys something, if it is still there. Outside Play, Unity refuses to wait for the frame's end.</summary>
        public static void End(Object thing)
        {
            if (thing == null) return;
            if (Application.isPlaying) Object.Destroy(thing);
            else Object.DestroyImmediate(thing);
        }
    }
}
