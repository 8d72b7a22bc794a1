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

        private Tracker tracker;
        private (System.Numerics.Vector3, System.Numerics.Vector3) lastEdge;
        private float waited;

        /// <summary>Call it after a teleport, so that the jump cuts nothing.</summary>
        public void EndSwing() => tracker?.Lift(Driver.Instance.Registry.Scene);

        private void OnEnable() => tracker = new Tracker(minSpeed);

        private void OnDisable()
        {
            tracker.Dispose();
            tracker = null;
        }

        private void LateUpdate()
        {
            var (scene, edge) = (Driver.Instance, (transform.TransformPoint(hilt).ToCore(), transform.TransformPoint(tip).ToCore()));
            waited += Time.deltaTime;
            if (edge == lastEdge && waited <= SwipeSlicer.LongestSilence) return;
            tracker.Sword(scene.Registry.Scene, edge.Item1, edge.Item2, waited);
            (lastEdge, waited) = (edge, 0);
            scene.SliceLater(tracker, layers);
        }
    }
}
