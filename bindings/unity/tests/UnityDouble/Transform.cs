using System.Collections.Generic;

namespace UnityEngine
{
    /// <summary>As in Unity, it holds local values, so a turned child of an unevenly scaled parent is sheared.</summary>
    public class Transform : Component
    {
        private readonly List<Transform> children = new List<Transform>();
        public Transform parent { get; private set; }
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = Quaternion.identity;
        public Vector3 localScale { get; set; } = Vector3.one;
        public int childCount => children.Count;
        public Matrix4x4 localToWorldMatrix => Above * Matrix4x4.TRS(localPosition, localRotation, Live(localScale));
        public Matrix4x4 worldToLocalMatrix => localToWorldMatrix.inverse;
        public Vector3 position { get => Above.MultiplyPoint3x4(localPosition); set => localPosition = Above.inverse.MultiplyPoint3x4(value); }
        public Quaternion rotation { get => TurnAbove * localRotation; set => localRotation = Quaternion.Inverse(TurnAbove) * value; }
        public Vector3 lossyScale => ScaleOf(localToWorldMatrix, rotation);
        private Matrix4x4 Above => parent?.localToWorldMatrix ?? Matrix4x4.identity;
        private Quaternion TurnAbove => parent?.rotation ?? Quaternion.identity;

        public Transform GetChild(int index) => children[index];
        public bool IsChildOf(Transform parent) => ReferenceEquals(this, parent) || this.parent?.IsChildOf(parent) == true;
        public Vector3 TransformPoint(Vector3 position) => localToWorldMatrix.MultiplyPoint3x4(position);
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => (this.position, this.rotation) = (position, rotation);

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            var (place, turn, toWorld) = (position, rotation, localToWorldMatrix);
            this.parent?.children.Remove(this);
            (this.parent = parent)?.children.Add(this);
            if (!worldPositionStays) return;
            SetPositionAndRotation(place, turn);
            localScale = ScaleOf(Above.inverse * toWorld, localRotation);
        }

        private static Vector3 ScaleOf(Matrix4x4 matrix, Quaternion turn)
        {
            var unturned = Matrix4x4.Rotate(Quaternion.Inverse(turn)) * matrix;
            return new Vector3(unturned.m00, unturned.m11, unturned.m22);
        }
    }
}
