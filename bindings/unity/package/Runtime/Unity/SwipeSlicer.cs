using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>On a camera: a drag with the mouse or a finger cuts what it crosses.</summary>
    [RequireComponent(typeof(Camera))]
    public sealed class SwipeSlicer : MonoBehaviour
    {
        public LayerMask layers = -1;
        [Min(0), Tooltip("In pixels a second. Slower motion cuts nothing. It is read when this is enabled.")] public float minSpeed = 40;
        [Min(0), Tooltip("How far from the camera it cuts. 0 is as far as the camera sees.")] public float reach;
        [Tooltip("It cuts along the very path, and only as far as that goes. It is read when this is enabled.")] public bool curved;
        [Min(0), Tooltip("The width that a curved cut takes away.")] public float kerf;

        private readonly PointerState pointer = new PointerState();
        private Tracker tracker;
        private bool wasDown;
        private float lastTime;

        private void OnEnable() => (tracker, wasDown) = (curved ? Tracker.Curved(minSpeed, kerf) : Tracker.Polled(minSpeed), false);

        private void OnDisable() => tracker.Dispose();

        private void Update()
        {
            var ((position, isDown), now, scene) = (pointer.Read(), Time.unscaledTime, Driver.Instance);
            if (!isDown && !wasDown) return;
            var view = GetComponent<Camera>();
            tracker.Finger(scene.Registry.Scene, view.ToView(reach), view.ToPixel(position), wasDown ? now - lastTime : 0);
            if (!isDown) tracker.Lift(scene.Registry.Scene);
            (wasDown, lastTime) = (isDown, now);
            scene.SliceLater(tracker, layers);
        }
    }
}
