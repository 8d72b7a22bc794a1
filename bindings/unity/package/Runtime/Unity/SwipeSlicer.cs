using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>On a camera: a drag with the mouse or a finger cuts what it crosses.</summary>
    [RequireComponent(typeof(Camera))]
    public sealed class SwipeSlicer : MonoBehaviour
    {
        /// <summary>Mice and physics report less often than a fast screen draws, so they have stopped only after this many seconds.</summary>
        internal const float LongestSilence = 0.06f;

        public LayerMask layers = -1;
        [Min(0), Tooltip("In pixels a second. Slower motion cuts nothing. It is read when this is enabled.")] public float minSpeed = 40;
        [Min(0), Tooltip("How far from the camera it cuts. 0 is as far as the camera sees.")] public float reach;

        private Tracker tracker;
        private (Vector2 Position, float Time)? seen;
        private bool isBegun;

        private void OnEnable() => (tracker, seen, isBegun) = (new Tracker(minSpeed), null, false);

        private void OnDisable() => tracker.Dispose();

        private void Update()
        {
            var ((position, isDown), now, scene) = (PointerState.Read(), Time.unscaledTime, Driver.Instance);
            if (!isDown && !seen.HasValue) return;
            var (view, last) = (GetComponent<Camera>(), seen ??= (position, now));
            var (moved, waited) = ((position - last.Position).magnitude, now - last.Time);
            if (!isBegun && moved >= PointerState.LeastStroke)
            {
                tracker.Finger(scene.Registry.Scene, view.ToView(reach), view.ToPixel(last.Position), 0);
                (isBegun, waited) = (true, System.Math.Min(waited, LongestSilence));
            }
            if (isBegun && (moved > 0 || waited > LongestSilence))
            {
                tracker.Finger(scene.Registry.Scene, view.ToView(reach), view.ToPixel(position), waited);
                seen = (position, now);
            }
            if (!isDown)
            {
                tracker.Lift(scene.Registry.Scene);
                (seen, isBegun) = (null, false);
            }
            scene.SliceLater(tracker, layers);
        }
    }
}
