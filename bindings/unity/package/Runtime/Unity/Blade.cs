using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>An edge that cuts what it is swung through, once for each object and swing.</summary>
    [DefaultExecutionOrder(9000)]
    public sealed class Blade : MonoBehaviour
    {
        [Tooltip("The two ends of the edge, in this object's space.")] public Vector3 hilt, tip = Vector3.up;
        public LayerMask layers = -1;
        [Min(0), Tooltip("In units a second. Slower motion cuts nothing. It is read when this is enabled.")] public float minSpeed = 1;
        [Tooltip("It cuts along the very path, and only as far as that goes. It is read when this is enabled.")] public bool curved;
        [Min(0), Tooltip("The width that a curved cut takes away.")] public float kerf;

        private Tracker tracker;

        /// <summary>Call it after a teleport, so that the jump cuts nothing.</summary>
        public void EndSwing() => tracker?.Lift(Driver.Instance.Registry.Scene);

        private void OnEnable() => tracker = curved ? Tracker.Curved(minSpeed, kerf) : Tracker.Polled(minSpeed);

        private void OnDisable()
        {
            tracker.Dispose();
            tracker = null;
        }

        private void LateUpdate()
        {
            var scene = Driver.Instance;
            tracker.Sword(scene.Registry.Scene, transform.TransformPoint(hilt).ToCore(), transform.TransformPoint(tip).ToCore(), Time.deltaTime);
            scene.SliceLater(tracker, layers);
        }
    }
}
